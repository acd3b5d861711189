// Listens to the events of node:test's own stream, whichever reporters the command chose.
'use strict'
const { resolve } = require('node:path')
const { Readable } = require('node:stream')
const { fileURLToPath } = require('node:url')

const MOST_STDERR = 1 << 16

/** Node has no option to leave a file out. So its process is not started, and seems to end at once with no test. */
function leaveOut({ files, otherFiles }) {
  const { prototype } = require('node:child_process').ChildProcess
  const { spawn } = prototype
  prototype.spawn = function spawnIfWanted(options) {
    const paths = options.args.map(word => resolve(options.cwd ?? '', word))
    const isTestFile = options.envPairs.some(pair => pair.startsWith('NODE_TEST_CONTEXT='))
    const isAmong = list => paths.some(path => list.includes(path))
    if (!isTestFile || isAmong(files) || !isAmong(otherFiles)) return spawn.call(this, options)
    Object.assign(this, { stdout: Readable.from([]), stderr: Readable.from([]), exitCode: 0, kill: () => false })
    setImmediate(() => this.emit('exit', 0, null))
    return 0
  }
}

module.exports = ({ selection, eventWriter, bounded, describe }) => {
  if (selection.otherFiles.length > 0) leaveOut(selection)
  const write = eventWriter('node')
  const stderr = new Map()
  const titles = []
  if (process.execArgv.includes('--test')) write({})

  function record(type, data) {
    const path = data.file && resolve(data.file.startsWith('file:') ? fileURLToPath(data.file) : data.file)
    if (type === 'test:stderr') {
      const kept = stderr.get(path) ?? ''
      if (kept.length < MOST_STDERR) stderr.set(path, kept + data.message)
    }
    // Beside a failing test, this is the only trace of an error that was thrown after its own test had ended.
    if (
      type === 'test:diagnostic' &&
      /^(Error|Warning): .* asynchronous activity after the test ended/.test(data.message)
    )
      write({ group: 'the run (an uncaught error)', status: 'error', message: data.message })
    if (type === 'test:start') titles[data.nesting] = data.name
    if (type !== 'test:pass' && type !== 'test:fail') return

    const { error, type: kind } = data.details ?? {}
    const failure = error?.failureType
    // An empty file, an early exit and an import error each appear as one test named after the file.
    const isFile = data.nesting === 0 && (!path || resolve(data.name) === path) && /\.[cm]?[jt]sx?$/.test(data.name)
    const isGroup = isFile || kind === 'suite'
    if (failure === 'subtestsFailed' || (isGroup && type === 'test:pass')) return
    let status = type === 'test:pass' ? 'passed' : 'failed'
    if (isGroup || failure === 'hookFailed' || failure === 'cancelledByParent') status = 'error'
    if ([data.skip, data.todo, data.expectFailure].some(mark => mark !== undefined && mark !== false))
      status = 'skipped'
    write({
      file: path ?? (isFile ? resolve(data.name) : undefined),
      titles: isFile ? [] : [...titles.slice(0, data.nesting), data.name].map(String),
      status,
      message: error ? (isFile && bounded(stderr.get(path) ?? '')) || describe(error.cause ?? error) : '',
    })
  }

  const inherited = Object.getPrototypeOf(Readable.prototype)
  Readable.prototype.emit = function emit(...args) {
    if (typeof args[0] === 'string' && args[0].startsWith('test:') && this.constructor.name === 'TestsStream')
      record(...args)
    return Reflect.apply(inherited.emit, this, args)
  }
}
