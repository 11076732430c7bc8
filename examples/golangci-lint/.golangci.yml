version: "2"
linters:
  default: none
  enable:
    - conflictlint
  settings:
    custom:
      conflictlint:
        type: module
        description: Finds mishandled Kubernetes 409s.
        settings: # the keys of .conflictlint.yaml
          strict: false
issues:
  max-same-issues: 0
