// A running host whose model gives the replies that each turn is handed, and sessions in fresh workspaces.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir, writeFiles } from '../support/files.ts'
import { startHeadless } from '../support/headless-driver.ts'
import { createHost } from '../support/host.ts'
import { openStore } from '../support/store.mjs'
import { call } from '../support/scripted-model.ts'

export const write = (path, content) => call('write', { file_path: path, content })
export const bash = command => call('bash', { command, description: 'Run it' })

export const rowsOf = ({ text }) => text.split('\n').filter(line => line.startsWith('#'))
export const idOf = row => /#([0-9a-f]{8})/.exec(row)[1]
export const childOf = ({ text }) => /child session (\S+)/.exec(text)[1]
export const guardOf = ({ text }) => /rewind guard: (\S+)/.exec(text)[1]

export async function startRig(start = startHeadless, options = {}, release = undefined) {
  const replies = []
  // A reply may be a function, which acts while the model "thinks".
  const host = await createHost(request => {
    const reply = replies.shift() ?? 'done'
    return typeof reply === 'function' ? reply(request) : reply
  }, release)
  const rig = {
    host,
    driver: await start(host, options),
    async open(files) {
      const cwd = tempDir(files)
      return rig.attach(await rig.driver.openSession(cwd), cwd)
    },
    attach(id, cwd) {
      const session = {
        id,
        cwd,
        turn: (prompt, ...script) => session.turns(1, prompt, ...script),
        /** For a script that queues more prompts. Web only, if there are more than one. */
        async turns(count, prompt, ...script) {
          replies.push(...script)
          await rig.driver.prompt(id, prompt, count)
          assert.deepEqual([replies.splice(0), host.model.errors.splice(0)], [[], []])
        },
        run: (line, answerer) => rig.driver.command(id, line, answerer),
        async ok(line, answerer) {
          const outcome = await session.run(line, answerer)
          assert.equal(outcome.kind, 'success', outcome.text)
          return outcome
        },
        async fails(line, pattern, answerer) {
          const outcome = await session.run(line, answerer)
          assert.equal(outcome.kind, 'error', outcome.text)
          assert.match(outcome.text, pattern)
          return outcome
        },
        rows: async () => rowsOf(await session.ok('/rewind')),
        /** The session's stored checkpoints, once its queued work has ended. */
        async records() {
          await session.rows()
          const store = openStore({
            root: cwd,
            snapshotDir: (await rig.config()).snapshotDir || join(host.home, 'dsh-checkpoint-rewind'),
          })
          return store.list({ sessionId: id }).finally(() => store.close())
        },
        checkpoint: async (note = 'mark') => idOf((await session.ok(`/checkpoint note ${note}`)).text),
        history: () => rig.driver.history(id),
        read: path => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : undefined),
        edit: files => writeFiles(cwd, files),
      }
      return session
    },
    /** Replaces the user's settings, as the Settings page does. */
    configure: values =>
      rig.driver.evaluate((ctx, section) => ctx.get('settings').replace('checkpoint-rewind', section), values),
    config: () => rig.driver.evaluate(ctx => ctx.get('retakeRewind').current()),
    async restart(next = options) {
      const stopped = await rig.driver.stop()
      rig.driver = await start(host, next)
      return stopped
    },
    async close() {
      await rig.driver.stop()
      await host.close()
    },
  }
  return rig
}
