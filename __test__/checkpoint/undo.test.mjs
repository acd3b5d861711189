// What an undo makes of each kind of file, through the command line.
import assert from 'node:assert/strict'
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { test } from 'node:test'
import { retake } from '../support/programs.ts'
import { agentStep } from '../support/store.mjs'
import { picture, posixOnly, setUp } from './support.mjs'

const text = (changed = {}, end = '\n') => Array.from({ length: 12 }, (_, at) => (changed[at] ?? at) + end).join('')

async function run({ place }, ...args) {
  return retake([...args, '--yes', ...place])
}

async function succeeds(project, ...args) {
  const { code, stdout, stderr } = await run(project, ...args)
  assert.equal(code, 0, stdout + stderr)
  return stdout
}

test('a merge keeps CRLF, a BOM, bytes that are not UTF-8 and a last line with no end', async () => {
  const file = changed => Buffer.concat([Buffer.from('\ufeff' + text(changed, '\r\n')), Buffer.from([0xff])])
  const project = setUp({ a: file({ 10: 'mine' }) })
  const wanted = picture(project.root)
  project.write({ a: file() })
  await agentStep(project.store, () => project.write({ a: file({ 1: 'agent' }) }))
  project.write({ a: file({ 1: 'agent', 10: 'mine' }) })
  await succeeds(project, 'undo')
  assert.deepEqual(picture(project.root), wanted)
})

test('modes, links, folders and changes of type go back, and a redo repeats them', posixOnly, async () => {
  const project = setUp({ script: '', toFolder: 'file', 'toFile/inner': 'inner', 'gone/deep/file': '' })
  const { at, write } = project
  symlinkSync('old', at('link'))
  const before = picture(project.root)
  await agentStep(project.store, () => {
    chmodSync(at('script'), 0o755)
    for (const path of ['link', 'toFolder', 'toFile', 'gone']) rmSync(at(path), { recursive: true })
    symlinkSync('new', at('link'))
    mkdirSync(at('empty'))
    write({ 'toFolder/inner': 'inner', toFile: 'file' })
  })
  const after = picture(project.root)
  await succeeds(project, 'undo')
  assert.deepEqual(picture(project.root), before)
  await succeeds(project, 'redo')
  assert.deepEqual(picture(project.root), after)
})

test("what cannot be merged is a conflict, and the user's version stays", async () => {
  const many = word => Array.from({ length: 11_000 }, (_, at) => `${word} ${at}\n`).join('') + text()
  const project = setUp({ binary: `\0${text()}`, deleted: 'old', 'not-a-database-shm': 'old', rewritten: many('old') })
  await agentStep(project.store, () => {
    project.write({
      binary: `\0${text({ 1: 'agent' })}`,
      made: 'agent',
      'not-a-database-shm': 'agent',
      rewritten: many('new'),
    })
    rmSync(project.at('deleted'))
  })
  project.write({
    binary: `\0${text({ 1: 'agent', 10: 'mine' })}`,
    made: 'mine',
    deleted: 'mine',
    'not-a-database-shm': 'mine',
    rewritten: `${many('new')}mine`,
  })
  const mine = picture(project.root)
  const { code, stderr } = await run(project, 'undo')
  assert.equal(code, 1)
  assert.match(stderr, /UNDO_CONFLICT.*: binary, deleted, made, not-a-database-shm, rewritten;/)
  assert.deepEqual(picture(project.root), mine)
})

test('a file that conflicts with one step of a turn keeps all its steps', async () => {
  const project = setUp({ a: text(), b: 'old' })
  await agentStep(project.store, () => project.write({ a: text({ 1: 'first' }), b: 'new' }))
  project.write({ a: text({ 1: 'mine' }) })
  await agentStep(project.store, () => project.write({ a: text({ 1: 'mine', 10: 'second' }) }))
  assert.equal((await run(project, 'undo', '--keep-conflicts')).code, 2)
  assert.deepEqual(['a', 'b'].map(project.read), [text({ 1: 'mine', 10: 'second' }), 'old'])
})

test("a folder that the agent made stays while it holds the user's file", async () => {
  const project = setUp({})
  await agentStep(project.store, () => project.write({ 'new/agent': '' }))
  project.write({ 'new/mine': '' })
  await succeeds(project, 'undo')
  assert.deepEqual(Object.keys(picture(project.root)), ['new', 'new/mine'])
})

test('an undo of a step that was not seen to end says so, also with --yes', async () => {
  const project = setUp({ a: 'old' })
  await project.store.capture({ sessionId: 'agent', turn: 1, calls: [{ name: 'bash' }] })
  project.write({ a: 'new' })
  assert.match(await succeeds(project, 'undo'), /WARNING: the end of a step was not recorded/)
})

test('a note names its checkpoint, though another id starts with the same text', async () => {
  const project = setUp({ a: 'first' })
  const note = (await project.store.capture()).id.slice(0, 3)
  project.write({ a: 'noted' })
  await project.store.capture({ note })
  project.write({ a: 'spaced' })
  await project.store.capture({ note: 'All  green' })
  const cat = async name => (await retake(['cat', name, 'a', ...project.place])).stdout
  assert.deepEqual([await cat(note), await cat('all green')], ['noted', 'spaced'])
})
