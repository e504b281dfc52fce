# Goes in .github/workflows/. It expects quickfuzz's source in tools/quickfuzz, as a submodule.
name: Nightly fuzzing

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: cargo install --locked --path tools/quickfuzz

      # The latest night's folder tells known findings from new ones. A key can be saved only
      # once, so a re-run needs its own.
      - uses: actions/cache/restore@v4
        with:
          path: outdir
          key: quickfuzz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: quickfuzz-
      - run: tools/quickfuzz/scripts/nightly --build make nightly.toml outdir --duration 5h
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: outdir
          key: quickfuzz-${{ github.run_id }}-${{ github.run_attempt }}

      # An artifact loses file modes, and an archive keeps reproduce.sh executable.
      - run: tar -czf findings.tar.gz outdir
        if: failure()
      # Whoever can read the repository can download this, and findings may be vulnerabilities.
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings-${{ github.run_attempt }}
          path: findings.tar.gz
