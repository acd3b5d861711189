// `npm start`: the three jobs in the real DSH host. Only the model is scripted, and every claim printed is checked first.
import { CURRENT } from '../../__test__/support/releases.ts'
import { hasSandbox } from './host.ts'
import { showProof } from './prove.ts'
import { showReplay } from './replay.ts'
import { showRewind } from './rewind.ts'

const jobs = [
  ['Replay: record an agent once, then run it with no model', showReplay],
  ['Rewind: take back what an agent did to uncommitted work', showRewind],
  ['Prove: the test fails without the fix and passes with it', showProof],
] as const

console.log(
  `dsh-retake in DSH ${CURRENT.version}, on a sample project in a temporary folder. The model is scripted; no API key is used.`,
)
if (!hasSandbox)
  console.log(
    'bubblewrap (bwrap) is missing or cannot run here, so the scripted commands run unconfined, with danger-full-access.',
  )
for (const [index, [title, show]] of jobs.entries()) {
  console.log(`\n${index + 1}. ${title}`)
  await show(line => console.log(`   ${line}`))
}
console.log('\nAll three jobs worked.')
