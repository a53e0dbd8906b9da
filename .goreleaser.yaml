version: 2
project_name: botarena

builds:
  - main: ./cmd/botarena
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    # Go stamps the version from the git tag, as "go install" does from the module's version.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, CONTRIBUTING.md, docs, schema/*.proto, schema/*.json]

# CHANGELOG.md is written by hand.
changelog:
  disable: true

release:
  draft: true
