# A fault can span packages, so both hooks take the whole repository, not the
# names of the staged files.
- id: conflictlint
  name: conflictlint
  description: Refuse code that mishandles a Kubernetes 409.
  entry: conflictlint
  language: golang
  files: &inputs (\.go|(^|/)(go\.(mod|work)|\.conflictlint\.ya?ml))$
  pass_filenames: false

- id: conflictlint-fix
  name: conflictlint -fix
  description: Rewrite code that mishandles a Kubernetes 409.
  entry: conflictlint -fix
  language: golang
  files: *inputs
  pass_filenames: false
