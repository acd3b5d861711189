// `npm run cross [-- PLATFORM…]` builds the binaries and packs a release into target/packages.
// With --prebuilt it packs the binaries that lie under npm/ already.
import { relative } from 'node:path'
import { parseArgs } from 'node:util'
import { root } from '../steps.mjs'
import { compile } from './compile.ts'
import { notices } from './notices.ts'
import { packageFolder, packMain, packPlatform } from './packages.ts'
import { binaryOf, chooseTargets } from './targets.ts'

const { values, positionals } = parseArgs({ options: { prebuilt: { type: 'boolean' } }, allowPositionals: true })
for (const target of chooseTargets(positionals)) {
  if (!values.prebuilt) compile(target)
  const licences = notices(target.triple.split('.')[0]!)
  console.log(relative(root, packPlatform(target.platform, binaryOf(target.platform), packageFolder, licences)))
}
console.log(relative(root, packMain(packageFolder)))
