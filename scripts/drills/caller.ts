// `caller.ts record FILE COUNT` records subagent calls through the host's runtime, and prints each one's number once it has its result.
// `caller.ts replay FILE NUMBER…` fails unless the cassette gives those calls the same results.
import assert from 'node:assert/strict'
import { writeSync } from 'node:fs'

const { answer, recording, replaying, request, runOf } = await import(
  new URL('../../__test__/subagent-cassette/rig.mjs', import.meta.url).href
)
const [mode, file, ...numbers] = process.argv.slice(2)
const SIBLINGS = 4

/** From a line to several pages, so that some writes can be torn. */
const resultOf = (number: string): unknown =>
  answer(`result ${number}. `.repeat(1 + ((Number(number) * 7919) % 20_000)))

if (mode === 'record') {
  const live = await recording(({ prompt }: { prompt: [{ text: string }] }) => runOf(resultOf(prompt[0].text)), {
    file,
  })
  const waiting = Array.from({ length: Number(numbers[0]) }, (_, number) => `${number}`)
  const sibling = async (): Promise<void> => {
    for (let number; (number = waiting.shift()); writeSync(1, `${number}\n`)) await live.ask(request(number))
  }
  await Promise.all(Array.from({ length: SIBLINGS }, sibling)).finally(() => live.dispose())
} else {
  const replay = await replaying(file, { assertConsumed: false })
  for (const number of numbers) assert.deepEqual(await replay.ask(request(number)), resultOf(number))
  await replay.dispose()
}
