import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parseCheckpoint, parseRewind } from '../../dist/rewind/grammar.js'
import { restoreFilesCommand } from '../../dist/rewind/files-command.js'

const id = name => ({ by: 'name', name })
const restore = (scope, target, flags) => ({ verb: 'restore', scope, target, exact: false, ...flags })

test('every form of /rewind parses, in any case and spacing', () => {
  for (const [input, expected] of [
    ['', { verb: 'list' }],
    [' LIST ', { verb: 'list' }],
    [' 1A2b', restore('all', id('1a2b'))],
    ['#1a2b', restore('all', id('#1a2b'))],
    ['all Last', restore('all', id('last'))],
    ['Session\tSTEP  02', restore('session', { by: 'step', step: 2 })],
    ['config latest', restore('config', id('latest'))],
    ['workspace ab --EXACT', restore('workspace', id('ab'), { exact: true })],
    ['ab --files A.txt, my file ,A.txt,', restore('all', id('ab'), { files: ['A.txt', 'my file'] })],
    ['workspace step 1 --FILES=[id].tsx', restore('workspace', { by: 'step', step: 1 }, { files: ['[id].tsx'] })],
    ['preview latest', { verb: 'preview', target: id('latest'), exact: false }],
    ['diff AB cd', { verb: 'diff', from: id('ab'), to: id('cd') }],
    ['undo', { verb: 'undo', exact: false, keepConflicts: false }],
    ['Turn  2 --move-new', restore('all', id('turn 2'), { moveNew: true })],
    ['revert all green --keep-conflicts', { verb: 'takeBack', target: id('all green'), keepConflicts: true }],
    ['--help', { verb: 'help' }],
    ['clear', { verb: 'clear', everywhere: false }],
    ...['--all', '-a', 'ALL'].map(flag => [`clear ${flag}`, { verb: 'clear', everywhere: true }]),
  ]) {
    assert.deepEqual(parseRewind(input), expected, input)
  }
})

test('/checkpoint takes any other text as its note', () => {
  assert.deepEqual(parseCheckpoint(' '), { verb: 'capture' })
  assert.deepEqual(parseCheckpoint(' List'), { verb: 'list' })
  assert.deepEqual(parseCheckpoint('NOTE Tests pass'), { verb: 'capture', note: 'Tests pass' })
  assert.deepEqual(parseCheckpoint('list view works'), { verb: 'capture', note: 'list view works' })
})

test('an incomplete command is a usage error', () => {
  const inputs = [
    'step',
    'step 0',
    'step x',
    'preview',
    'diff',
    'diff a',
    'diff a b c',
    'workspace',
    'session',
    'config',
    'all',
  ]
  for (const input of [
    ...inputs,
    'ab --files',
    'ab --files ,',
    'session ab --files a',
    'clear mine',
    'ab --force',
    'undo ab',
    'revert',
    'session ab --move-new',
  ]) {
    assert.throws(() => parseRewind(input), { code: 'USAGE' }, input)
  }
  for (const input of ['note', 'diff a']) assert.throws(() => parseCheckpoint(input), { code: 'USAGE' }, input)
})

test('the command for a selection of files parses back to the same names', () => {
  const names = [
    'a.txt',
    'a,b',
    ' padded ',
    'line\nbreak',
    '["x"]',
    '公共.cpp',
    'raw\0ff',
    '--exact',
    'x --files y',
    '\u{e0001}tag',
    'say "hi"',
  ]
  for (const files of names.flatMap(first => names.map(second => [...new Set([first, second])]))) {
    const line = restoreFilesCommand('1a2b3c4d-0000', files)
    assert.doesNotMatch(line, /\p{C}/u)
    assert.deepEqual(parseRewind(line.slice('/rewind'.length)), restore('workspace', id('1a2b3c4d'), { files }))
  }
})
