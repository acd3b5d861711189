import assert from 'node:assert/strict'
import { test } from 'node:test'
import { runAgent } from 'dsh-retake/testing'

const here = path => new URL(path, import.meta.url)

test('the agent fixes the failing test', async () => {
  const run = await runAgent({
    cassette: here('fix.cassette.jsonl'),
    fixture: here('project'),
    task: 'Fix the failing test.',
  })

  assert.match(run.answer, /passes/)
  assert.deepEqual(
    run.toolCalls.map(call => call.name),
    ['bash', 'read', 'edit', 'bash'],
  )
  assert.match(run.toolCalls.at(-1).result, /pass 1/)
  assert.deepEqual(
    run.changedFiles.map(file => file.path),
    ['total.js'],
  )
})
