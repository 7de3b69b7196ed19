- id: dgdaudit
  name: dgdaudit
  description: Audit DynamoGraphDeployments against an operator upgrade. Name their folders in `args`.
  entry: dgdaudit matrix
  language: python
  files: (?i)\.(ya?ml|json)$
  # The changed files need hold no DGD, which is an error, and a changed values file affects every DGD.
  pass_filenames: false
