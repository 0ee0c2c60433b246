name: rolefit
description: Check that Kubernetes controllers work with the AWS IAM set-up in this repository.
branding:
  icon: shield
  color: blue
inputs:
  args:
    description: The paths and options of `rolefit check`. Put quotes around one that holds a space.
    default: .
  sarif-file:
    description: Also write the report to this file, as SARIF.
  only-changes:
    description: On a pull request, report only what it breaks or fixes.
    default: "true"
  comment:
    description: On a pull request, keep one comment up to date with the report.
    default: "true"
  token:
    description: What writes the comment. It needs `pull-requests` write permission.
    default: ${{ github.token }}
  package:
    description: What npm installs, such as a tarball or a git URL. Left out, the release that this action belongs to.
runs:
  using: node24
  main: scripts/action.mjs
