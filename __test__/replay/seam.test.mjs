// Requests and replies that the host's tools and adapter do not make, put to the row's seam directly.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { Context } from '@deepseek-ai/cordis'
import * as tape from 'dsh-retake/tape'
import { secret } from '../subagent-cassette/rig.mjs'
import { newCassette } from './rig.mjs'

const finish = reason => ({ type: 'finish', reason })
const noModel = () => assert.fail('the model was asked')

async function ask(config, block, model) {
  const ctx = new Context()
  const row = await ctx.plugin(tape, config)
  const request = {
    provider: 'scripted',
    model: 'scripted',
    messages: [{ id: 'm1', role: 'user', source: { kind: 'tool' }, content: [block] }],
  }
  const chunks = await Array.fromAsync(ctx.waterfall('llm/stream', request, model))
  await row.dispose()
  return chunks
}

test('a request with 20,000 nested tool results records, redacted, and replays', async () => {
  let block = { type: 'text', text: `innermost ${secret}` }
  for (let depth = 0; depth < 20_000; depth++) block = { type: 'tool-result', toolCallId: 'call_1', content: [block] }
  const [file, reply] = [newCassette(), [finish({ kind: 'stop' })]]
  assert.deepEqual(await ask({ mode: 'record', file, requestStorage: 'full' }, block, () => reply), reply)
  assert.match(readFileSync(file, 'utf8'), /"text":"innermost \[REDACTED\]"/)
  assert.deepEqual(await ask({ mode: 'replay', file }, block, noModel), reply)
})

test('unknown blocks and chunks pass through, and an error is stored redacted while the caller gets the original', async () => {
  const reply = message => [
    { type: 'block-start', index: 0, blockType: 'hologram' },
    { type: 'block-end', index: 0, block: { type: 'hologram', depth: [1.5, null] } },
    { type: 'heartbeat', at: 7 },
    finish({ kind: 'error', failure: { code: 'AUTH', message } }),
  ]
  const [file, prompt] = [newCassette(), { type: 'text', text: 'Go.' }]
  assert.deepEqual(
    await ask({ mode: 'record', file }, prompt, () => reply(`refused ${secret}`)),
    reply(`refused ${secret}`),
  )
  assert.ok(!readFileSync(file, 'utf8').includes(secret))
  assert.deepEqual(
    await ask({ mode: 'replay', file, allowRedactedReplay: true }, prompt, noModel),
    reply('refused [REDACTED]'),
  )
})
