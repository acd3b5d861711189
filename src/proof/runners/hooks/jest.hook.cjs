'use strict'
const { join } = require('node:path')

module.exports = ({ entry, isEntry, selection, newReport, claim, amendArguments }) => {
  if (!isEntry(/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/)) return
  const given = [...process.argv]
  const isSelective = selection.otherFiles.length > 0 && !given.some(word => word.startsWith('--filter'))
  amendArguments(/^(--watch(All)?$|--output-?[fF]ile(=|$)|--bail(=|$)|-b$|--testResultsProcessor=)/, [
    '--watchAll=false',
    '--bail=0',
    '--json',
    `--outputFile=${newReport('jest')}`,
    `--testResultsProcessor=${join(__dirname, 'jest-projects.cjs')}`,
    ...(isSelective ? [`--filter=${join(__dirname, 'jest-filter.cjs')}`] : []),
  ])
  claim()

  // Jest reads its arguments as it loads, and tests that run in this process must not see ours.
  function restoreArguments() {
    if (require.cache[entry]?.loaded) process.argv.splice(0, Infinity, ...given)
    else setTimeout(restoreArguments, 0).unref()
  }
  process.nextTick(restoreArguments)
}
