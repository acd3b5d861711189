// Builds the native core and dist/ when their sources have changed. RETAKE_PROFILE=dev skips optimisation.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { build } from 'esbuild'
import { format, resolveConfig } from 'prettier'
import { root, run, whenStale } from './steps.mjs'

const profile = process.env.RETAKE_PROFILE === 'dev' ? [] : ['--release']
const WIRE = 'plugin/core/wire.ts'
const findBinary = () => readdirSync(root).find(name => name.startsWith(`retake.${process.platform}-${process.arch}`))

await whenStale(
  {
    stamp: 'target/native.stamp',
    inputs: ['.cargo', 'Cargo.toml', 'Cargo.lock', 'binding', 'src'],
    outputs: [findBinary() ?? 'retake.node', 'binding.d.ts', WIRE],
    settings: profile.join(),
  },
  async () => {
    const places = ['--manifest-path', 'binding/Cargo.toml', '--output-dir', '.', '--dts', 'binding.d.ts']
    run(process.execPath, [
      'node_modules/@napi-rs/cli/dist/cli.js',
      'build',
      '--platform',
      '--no-js',
      ...places,
      ...profile,
    ])
    const core = createRequire(import.meta.url)(join(root, findBinary() ?? ''))
    await writeFormatted(WIRE, core.wireDeclarations())
  },
)

await whenStale(
  {
    stamp: 'target/dist.stamp',
    inputs: ['plugin', 'binding.d.ts', 'tsconfig.build.json', 'scripts/build.mjs'],
    outputs: ['dist', 'index.d.ts'],
  },
  async () => {
    rmSync(join(root, 'dist'), { recursive: true, force: true })
    run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'])
    await bundleClient()
    await bundleTypes()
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

/** The library's types as one committed file, so that a change to them shows in review. */
async function bundleTypes() {
  const [{ rolldown }, { dts }] = await Promise.all([import('rolldown'), import('rolldown-plugin-dts')])
  const bundle = await rolldown({
    cwd: root,
    input: 'dist/index.d.ts',
    plugins: [dts({ dtsOnly: true, tsconfig: 'tsconfig.build.json' })],
  })
  const { output } = await bundle.generate({ comments: true })
  const types = output[0].code.replace(/^\/\/#(?:end)?region.*\n/gm, '')
  await writeFormatted('index.d.ts', `// Generated from plugin/ by "npm run build". Do not edit it.\n${types}`)
}

/**
 * @param {string} path From the root.
 * @param {string} source
 */
async function writeFormatted(path, source) {
  const filepath = join(root, path)
  writeFileSync(filepath, await format(source, { ...(await resolveConfig(filepath)), filepath }))
}
