global:
  grove: {install: false, enabled: false}
