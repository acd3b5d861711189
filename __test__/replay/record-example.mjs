// Records the examples' cassettes again, after a change to a project or to the host's version.
import { join } from 'node:path'
import { runAgent } from 'dsh-retake/testing'
import { projectRoot } from '../support/files.ts'
import { CURRENT } from '../support/releases.ts'
import { call, startScriptedModel } from '../support/scripted-model.ts'

const example = join(projectRoot, 'examples', 'fix-a-test')
const runTests = call('bash', { command: 'node --test --test-reporter=spec', description: 'Run the tests' })
const model = await startScriptedModel(({ userTexts, toolResults }) => {
  const file_path = `${/working directory: "(.*)"\.$/m.exec(userTexts.join('\n'))[1]}/total.js`
  return [
    { text: 'First I will see how the test fails.', ...runTests },
    call('read', { file_path }),
    {
      text: 'The total ignores the quantity.',
      ...call('edit', { file_path, old_string: 'item.price', new_string: 'item.price * item.quantity' }),
    },
    runTests,
    'total() now multiplies each price by its quantity, and the test passes.',
  ][toolResults.length]
})
const env = { DEEPSEEK_API_KEY: 'dummy', DEEPSEEK_BASE_URL: model.url }
await runAgent({
  dsh: CURRENT.command(),
  mode: 'record',
  cassette: join(example, 'fix.cassette.jsonl'),
  fixture: join(example, 'project'),
  task: 'Fix the failing test.',
  env,
}).finally(model.close)

const counting = await startScriptedModel(
  ({ toolResults }) =>
    [
      call('read', { file_path: 'poem.txt' }),
      call('word_count', { text: 'The fog comes and goes' }),
      'poem.txt has 5 words.',
    ][toolResults.length],
)
const plugin = join(projectRoot, 'examples', 'word-count-plugin')
await runAgent({
  dsh: CURRENT.command(),
  mode: 'record',
  plugins: [plugin],
  cassette: join(plugin, 'test', 'count.cassette.jsonl'),
  fixture: join(plugin, 'test', 'project'),
  git: true,
  task: 'How many words are in poem.txt?',
  env: { ...env, DEEPSEEK_BASE_URL: counting.url },
}).finally(counting.close)
