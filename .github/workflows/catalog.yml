name: Catalog

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci --ignore-scripts
      - name: Read upstream's new tags
        run: npm run --silent catalog | tee "$RUNNER_TEMP/summary.md" >> "$GITHUB_STEP_SUMMARY"
        shell: bash
      - name: Open a pull request
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git diff --quiet -- core/catalog && exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch -c catalog-refresh
          git commit -m "Add upstream's new releases to the catalog" -- core/catalog
          git push --force origin catalog-refresh
          if [ -n "$(gh pr list --head catalog-refresh --json number --jq '.[]')" ]; then
            gh pr edit catalog-refresh --body-file "$RUNNER_TEMP/summary.md"
          else
            gh pr create --head catalog-refresh --title "Add upstream's new releases to the catalog" --body-file "$RUNNER_TEMP/summary.md"
          fi
