// The sample project, a shop whose total ignores quantities, and the scripted agent's moves.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, type Reply, type Script } from '../../__test__/support/scripted-model.ts'

export type Say = (line: string) => void

export const shop = {
  'package.json': '{ "type": "module" }\n',
  'total.js': 'export const total = items => items.reduce((sum, item) => sum + item.price, 0)\n',
}

export const regressionTest = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from './total.js'

test('counts each item as often as it is ordered', () => {
  assert.equal(total([{ price: 3, quantity: 2 }]), 6)
})
`

export const bash = (command: string, description: string): Reply => call('bash', { command, description })

export const fixTotal: Reply[] = [
  call('read', { file_path: 'total.js' }),
  call('edit', { file_path: 'total.js', old_string: 'item.price', new_string: 'item.price * item.quantity' }),
]

export const inOrder =
  (...replies: Reply[]): Script =>
  ({ toolResults }) =>
    replies[toolResults.length]

export const read = (folder: string, path: string): string => readFileSync(join(folder, path), 'utf8')
