'use strict'

module.exports = ({ isEntry, selection, newReport, claim, amendArguments }) => {
  if (!isEntry(/\/vitest\/vitest\.mjs$/)) return
  const report = ['--reporter=default', '--reporter=json', `--outputFile.json=${newReport('vitest')}`]
  // Paths are filters, which add to any that the command has. After `related` they would name source files.
  const files = process.argv.includes('related') ? [] : selection.files
  amendArguments(/^(--watch$|--output-?[fF]ile(\.json)?(=|$)|--bail(=|$))/, ['--bail=0', ...report, ...files])
  claim()
}
