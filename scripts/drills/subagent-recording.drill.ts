// Kills a process that records four subagents at once. Every result that a caller was given must replay from the repaired cassette.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../__test__/support/files.ts'
import { assertCallsSurvive, caller, callerImports } from './cassettes.ts'
import { Killer } from './killer.ts'
import { drill } from './rig.ts'

await drill('kill -9 while subagents are recorded', async () => {
  const killer = new Killer(60)
  while (!killer.isDone) {
    const folder = tempDir()
    const file = join(folder, 'calls.cassette.jsonl')
    const { stdout } = await killer.node([caller, 'record', file, '24'], { slowImports: callerImports })
    await assertCallsSurvive(file, stdout)
    rmSync(folder, { recursive: true })
  }
})
