// Preloaded into a command that is to be killed. It says when start-up is over, so that kills land in the work itself.
import { closeSync, writeSync } from 'node:fs'

await import(new URL('../../dist/core/native.js', import.meta.url).href)
writeSync(3, '\n')
closeSync(3)
