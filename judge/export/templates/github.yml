# Grades the cohort in this private repository. Add a repository secret JUDGE_SEED: a long random whole number.
name: Grade
on:
  push:
  workflow_dispatch:
permissions:
  contents: read
concurrency: grade-${{ github.ref }}
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - name: Refuse to publish grades from a repository that is not private
        if: ${{ github.event.repository.visibility != 'private' }}
        run: |
          echo "::error::Others can read the artifacts of a public or internal repository. Make this one private."
          exit 1
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the judge
        run: python -I -m pip install .judge/@WHEEL@ -r .judge/requirements.txt
      - name: Grade
        id: grade
        env:
          JUDGE_SEED: ${{ secrets.JUDGE_SEED }}
        run: |
          : "${JUDGE_SEED:?Add a repository secret named JUDGE_SEED}"
          judge grade @ARGUMENTS@ --out results --totals-only
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && github.event.repository.visibility == 'private' && steps.grade.outcome != 'skipped' }}
        with:
          name: results
          path: |
            results
            !results/.judge
