global:
  grove: {install: true}
