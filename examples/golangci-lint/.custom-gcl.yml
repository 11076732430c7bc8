version: v2.15.0
plugins:
  - module: github.com/conflictlint/conflictlint
    import: github.com/conflictlint/conflictlint/plugin
    path: ../conflictlint
