// Finds Mocha's runner as it begins to count, however Mocha was started, and listens to it.
'use strict'
const { EventEmitter } = require('node:events')

module.exports = ({ selection, claim, eventWriter, describe }) => {
  // In parallel mode, the main process hears of every test.
  if (process.env.MOCHA_WORKER_ID) return
  const { once } = EventEmitter.prototype
  let isListening = false
  EventEmitter.prototype.once = function watching(...args) {
    if (!isListening && args[0] === 'start' && this.suite && typeof this.runSuite === 'function') listen(this)
    return Reflect.apply(once, this, args)
  }

  function listen(runner) {
    isListening = true
    claim()
    const write = eventWriter('mocha')
    const retried = new Set()
    const record = (test, status, error) =>
      write({
        file: test.file ?? test.parent?.file,
        titles: test.titlePath?.() ?? [test.title],
        status,
        message: error && describe(error),
      })
    const isWanted = ({ file }) => !selection.otherFiles.includes(file)
    runner.suite.suites = runner.suite.suites.filter(isWanted)
    runner.suite.tests = runner.suite.tests.filter(isWanted)
    runOnAfterFailures(runner.suite)

    write({ start: true })
    runner.on('retry', test => retried.add(test.fullTitle()))
    runner.on('pass', test => record(test, retried.has(test.fullTitle()) ? 'flaky' : 'passed'))
    runner.on('pending', test => record(test, 'skipped'))
    runner.on('fail', (test, error) => record(test, test.type === 'test' ? 'failed' : 'error', error))
    runner.on('end', () => write({ end: true }))
  }
}

function runOnAfterFailures(suite) {
  suite.bail(false)
  suite.suites.forEach(runOnAfterFailures)
}
