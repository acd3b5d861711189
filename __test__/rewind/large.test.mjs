// A workspace large enough for the host to watch it, or to share scans where it cannot.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { approve } from '../support/driver.ts'
import { bash, startRig, write } from './rig.mjs'

const rig = await startRig()
after(rig.close)

const FOLDERS = 20
const manyFiles = Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`d${at % FOLDERS}/f${at}`, 'old']))

/** How many of the workspace's folders the host has an inotify watch on. */
const watchesIn = ({ cwd }) =>
  rig.driver.evaluate((_ctx, root) => {
    const fs = process.getBuiltinModule('fs')
    const describe = name =>
      fs.existsSync(`/proc/self/fd/${name}`) ? fs.readFileSync(`/proc/self/fdinfo/${name}`) : ''
    const watches = fs.readdirSync('/proc/self/fd').map(describe).join()
    const isWatched = name => watches.includes(` ino:${fs.statSync(`${root}/${name}`).ino.toString(16)} sdev:`)
    return fs.readdirSync(root).filter(isWatched).length
  }, cwd)

test(
  "a large workspace is watched during a turn alone, and the user's edits between calls stay theirs",
  { skip: process.platform !== 'linux' },
  async () => {
    const session = await rig.open(manyFiles)
    let watches
    await session.turn(
      'Work',
      bash('printf agent > d0/f0; mv d1 moved'),
      async () => {
        watches = await watchesIn(session)
        session.edit({ 'd2/f2': 'mine' })
        return bash('printf agent > moved/f1')
      },
      write('d3/deep/new', 'agent'),
    )
    await session.rows()
    assert.deepEqual([watches, await watchesIn(session)], [FOLDERS, 0])
    await session.ok('/undo', approve)
    const paths = ['d0/f0', 'd1/f1', 'moved/f1', 'd2/f2', 'd3/deep/new']
    assert.deepEqual(paths.map(session.read), ['old', 'old', undefined, 'mine', undefined])
  },
)

test('with no watcher, calls share scans, and an undo still takes back all of them and nothing else', async () => {
  // Nothing is watched where every file has to be read.
  await rig.configure({ verifyByHash: true })
  const session = await rig.open(manyFiles)
  const together = ['d0/f0', 'd1/f1', 'd2/f2'].flatMap(path => bash(`printf agent > ${path}`).toolCalls)
  await session.turn('Work', { toolCalls: together }, bash('printf agent > d3/f3'), async () => {
    await session.rows()
    session.edit({ 'd4/f4': 'mine' })
    return bash('printf agent > d5/f5')
  })
  const contents = () => [0, 1, 2, 3, 4, 5].map(at => session.read(`d${at}/f${at}`))
  assert.deepEqual(contents(), ['agent', 'agent', 'agent', 'agent', 'mine', 'agent'])
  await session.ok('/undo', approve)
  assert.deepEqual(contents(), ['old', 'old', 'old', 'old', 'mine', 'old'])
})

for (const verifyByHash of [false, true]) {
  test(`edits made the moment that a call has returned stay the user's, ${verifyByHash ? 'without' : 'with'} a watcher`, async () => {
    await rig.configure({ verifyByHash })
    const lines = (first, last) => `${first}\n\n\n\n${last}\n`
    const session = await rig.open({ ...manyFiles, 'z/shared file': lines('old', 'old') })
    await session.turn(
      'Work',
      bash(`sed -i 1s/old/agent/ 'z/shared file'; for n in 8; do printf agent > d$n/f$n; done`),
      async () => {
        // The file system's clock moves in ticks.
        await sleep(15)
        session.edit({ 'z/shared file': lines('agent', 'mine'), 'd9/f9': 'mine', 'z/new/note': 'mine' })
        return bash('printf agent > d0/f0')
      },
    )
    await session.ok('/undo', approve)
    const paths = ['z/shared file', 'd8/f8', 'd9/f9', 'z/new/note', 'd0/f0']
    assert.deepEqual(paths.map(session.read), [lines('old', 'mine'), 'old', 'mine', 'mine', 'old'])
  })
}
