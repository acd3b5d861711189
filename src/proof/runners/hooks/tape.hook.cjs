// tape's output is often piped into a formatter, and an error that it does not catch goes to stderr.
'use strict'
const { appendFileSync, statSync } = require('node:fs')

module.exports = ({ isEntry, claim, copyOutput, describe }) => {
  if (!isEntry(/\/tape\/bin\/tape$/)) return
  const file = copyOutput('tap', [process.stdout])
  process.on('uncaughtExceptionMonitor', error => {
    const hasBegun = statSync(file).size > 0
    appendFileSync(file, `${hasBegun ? '' : 'TAP version 13\n'}${describe(error)}\n`)
  })
  claim()
}
