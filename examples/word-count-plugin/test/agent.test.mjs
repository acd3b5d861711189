import assert from 'node:assert/strict'
import { test } from 'node:test'
import { runAgent } from 'dsh-retake/testing'

test('the agent counts words with our tool', async () => {
  const run = await runAgent({
    plugins: ['.'],
    cassette: 'test/count.cassette.jsonl',
    fixture: 'test/project',
    git: true,
    task: 'How many words are in poem.txt?',
  })

  assert.equal(run.toolCalls.find(call => call.name === 'word_count').result, '5 words')
  assert.deepEqual(run.changedFiles, [])
})
