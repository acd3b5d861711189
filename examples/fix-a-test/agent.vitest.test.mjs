import { runAgent } from 'dsh-retake/testing'
import { expect, test } from 'vitest'

const here = path => new URL(path, import.meta.url)

test('the agent fixes the failing test', { timeout: 120_000 }, async () => {
  const run = await runAgent({
    cassette: here('fix.cassette.jsonl'),
    fixture: here('project'),
    task: 'Fix the failing test.',
  })

  expect(run.answer).toContain('passes')
  expect(run.toolCalls.map(call => call.name)).toEqual(['bash', 'read', 'edit', 'bash'])
  expect(run.changedFiles).toEqual([
    { path: 'total.js', change: 'modified', text: expect.stringContaining('item.quantity') },
  ])
})
