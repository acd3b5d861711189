'use strict'
const { syncBuiltinESMExports } = require('node:module')
const { relative } = require('node:path')
const threads = require('node:worker_threads')

/** AVA's own prefix for a title depends on which other files run. Each file has a thread, which reports its tests. */
function putFilesInTitles() {
  threads.Worker = class extends threads.Worker {
    constructor(script, options) {
      super(script, options)
      const file = options?.workerData?.options?.file
      if (!file) return
      this.on('message', ({ ava: event }) => {
        if (event?.title) event.title = `⟦${relative('', file)}⟧ ${event.title}`
      })
    }
  }
  syncBuiltinESMExports()
}

module.exports = ({ isEntry, selection, claim, copyOutput, amendArguments }) => {
  if (!isEntry(/\/ava\/(entrypoints\/cli\.m?js|cli\.js)$/)) return
  // Paths add to any that the command has, and would undo its choice of lines.
  const files = process.argv.slice(2).some(word => /:\d/.test(word)) ? [] : selection.files
  amendArguments(/^(--tap|-t|--verbose|-v|--watch|-w|--fail-fast)$/, ['--tap', '--no-fail-fast', ...files])
  putFilesInTitles()
  copyOutput('ava', [process.stdout])
  claim()
}
