// A row that copies a wheel's packages out of its executable. There, `fs.cp` cannot see them.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

function copy(from: string, to: string): void {
  if (!statSync(from).isDirectory()) return writeFileSync(to, readFileSync(from))
  mkdirSync(to, { recursive: true })
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name))
}

export function apply(_ctx: unknown, { target }: { target: string }): void {
  copy(join(dirname(process.argv[1]!), 'node_modules'), join(target, 'node_modules'))
  process.exit(0)
}
