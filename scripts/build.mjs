// Builds the native core and dist/ when their sources have changed. RETAKE_PROFILE=dev skips optimisation.
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { root, run, whenStale } from './steps.mjs'

const profile = process.env.RETAKE_PROFILE === 'dev' ? [] : ['--release']
const binary = readdirSync(root).find(name => name.startsWith(`retake.${process.platform}-${process.arch}`))

await whenStale(
  {
    stamp: 'target/native.stamp',
    inputs: ['.cargo', 'Cargo.toml', 'Cargo.lock', 'build.rs', 'src'],
    outputs: [binary ?? 'retake.node', 'binding.d.ts'],
    settings: profile.join(),
  },
  () =>
    run(process.execPath, [
      'node_modules/@napi-rs/cli/dist/cli.js',
      'build',
      '--platform',
      '--no-js',
      '--dts',
      'binding.d.ts',
      ...profile,
    ]),
)

await whenStale(
  {
    stamp: 'target/dist.stamp',
    inputs: ['plugin', 'binding.d.ts', 'tsconfig.build.json', 'scripts/build.mjs'],
    outputs: ['dist'],
  },
  async () => {
    rmSync(join(root, 'dist'), { recursive: true, force: true })
    run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'])
    await bundleClient()
    const { bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
    for (const script of Object.values(bin)) chmodSync(join(root, script), 0o755)
  },
)

/** The host loads the web tab as one classic script, and lends it React. tsc has only checked those sources. */
async function bundleClient() {
  rmSync(join(root, 'dist/web/client'), { recursive: true })
  await build({
    absWorkingDir: root,
    entryPoints: ['plugin/web/client/index.tsx'],
    outfile: 'dist/web/client.cjs',
    tsconfig: 'tsconfig.build.json',
    bundle: true,
    format: 'cjs',
    charset: 'utf8',
    external: ['react'],
    loader: { '.css': 'text' },
    banner: {
      js: "window.__ModuleLoader__.load({ id: 'dsh-retake', factory(require) {\n'use strict'\nconst module = {}",
    },
    footer: { js: 'return module.exports\n} })' },
  })
}
