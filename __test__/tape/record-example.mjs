// Records the example's cassette again, after a change to its project or to the host's version.
import { join } from 'node:path'
import { runAgent } from 'dsh-retake/testing'
import { projectRoot } from '../support/files.ts'
import { call, startScriptedModel } from '../support/scripted-model.ts'

const example = join(projectRoot, 'examples', 'fix-a-test')
const runTests = call('bash', { command: 'node --test --test-reporter=spec', description: 'Run the tests' })
const model = await startScriptedModel(({ system, toolResults }) => {
  const file_path = `${/working directory is (.*)\.$/m.exec(system)[1]}/total.js`
  return [
    { text: 'First I will see how the test fails.', ...runTests },
    call('read', { file_path }),
    { text: 'The total ignores the quantity.', ...call('edit', { file_path, old_string: 'item.price', new_string: 'item.price * item.quantity' }) },
    runTests,
    'total() now multiplies each price by its quantity, and the test passes.',
  ][toolResults.length]
})
const env = { DEEPSEEK_API_KEY: 'dummy', DEEPSEEK_BASE_URL: model.url }
await runAgent({ mode: 'record', cassette: join(example, 'fix.cassette.jsonl'), fixture: join(example, 'project'), task: 'Fix the failing test.', env }).finally(model.close)
