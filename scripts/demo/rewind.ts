import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { approve } from '../../__test__/support/driver.ts'
import { writeFiles } from '../../__test__/support/files.ts'
import { startHeadless } from '../../__test__/support/headless-driver.ts'
import { tempRepo } from '../../__test__/support/programs.ts'
import { demoHost } from './host.ts'
import { bash, inOrder, read, shop, type Say } from './sample.ts'

const CLEAN_UP = 'git checkout -- . && git clean -fdq'
const uncommitted = { 'total.js': `// An hour of work.\n${shop['total.js']}`, 'notes/想法.md': 'Never committed.\r\n' }

export async function showRewind(say: Say): Promise<void> {
  const cwd = tempRepo(shop)
  writeFiles(cwd, uncommitted)
  const host = await demoHost(inOrder(bash(CLEAN_UP, 'Tidy up'), 'The folder is clean.'))
  const driver = await startHeadless(host)
  try {
    const session = await driver.openSession(cwd)
    await driver.prompt(session, 'Tidy up the folder.')
    assert.deepEqual([read(cwd, 'total.js'), existsSync(join(cwd, 'notes'))], [shop['total.js'], false])
    say(`The agent ran "${CLEAN_UP}": an edit to total.js and the untracked notes/想法.md are gone.`)

    const { kind, text, questions } = await driver.command(session, '/undo', approve)
    assert.deepEqual([kind, questions.length], ['success', 1], text)
    for (const [path, content] of Object.entries(uncommitted)) assert.equal(read(cwd, path), content)
    const paths = Object.keys(uncommitted)
    say(`/undo asked first, then restored ${paths.length} files byte for byte: ${paths.join(', ')}.`)

    const guard = /rewind guard: (\S+)/.exec(text)?.[1]
    assert.ok(guard, text)
    say(`It kept the guard checkpoint ${guard.slice(0, 8)}, so /redo can take that back.`)
  } finally {
    await driver.stop()
    await host.close()
  }
}
