// What differs between the majors of npm. Each is fetched once: as a devDependency it would become the `npm` of every script.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { fromNpm } from '../../scripts/platforms/tools.ts'
import { projectRoot, tempDir } from '../support/files.ts'
import { run, tempRepo } from '../support/programs.ts'
import { mainTarball, readJson, registryOf } from './release.ts'

/** @import { TestContext } from 'node:test' */
/** @import { Published } from './registry.ts' */

const VERSIONS = ['10.9.11', '11.21.3', '12.2.3']
const manifest = readJson(projectRoot, 'package.json')

/** @param {string} path */
const read = path => readFileSync(join(projectRoot, path), 'utf8')
/** @param {string} tarball */
const filesIn = tarball => execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).split('\n').sort()

/**
 * An environment whose `npm` is that version, and whose registry holds only `packages`.
 * @param {TestContext} t
 * @param {string} version
 * @param {Published[]} [packages]
 * @returns {Promise<NodeJS.ProcessEnv>}
 */
async function withNpm(t, version, packages) {
  const bin = tempDir()
  symlinkSync(join(fromNpm(`npm@${version}`), 'bin', 'npm-cli.js'), join(bin, 'npm'))
  symlinkSync(process.execPath, join(bin, 'node'))
  return { ...(await registryOf(t, packages)).env, PATH: [bin, process.env.PATH].join(delimiter) }
}

/**
 * Runs our set-up in a checkout that has nothing to build. Its one dependency is a small `node` with that install script.
 * @param {TestContext} t
 * @param {string} version
 * @param {string} preinstall
 */
async function setUp(t, version, preinstall) {
  const node = {
    name: 'node',
    version: manifest.devDependencies.node,
    bin: { node: 'bin/node' },
    scripts: { preinstall },
  }
  const folder = tempDir({ 'package/package.json': JSON.stringify(node) })
  execFileSync('tar', ['-czf', 'node.tgz', 'package'], { cwd: folder })
  const env = await withNpm(t, version, [{ manifest: node, tarball: join(folder, 'node.tgz') }])

  const devDependencies = { node: node.version }
  const packages = {
    '': { devDependencies },
    'node_modules/node': { version: node.version, dev: true, hasInstallScript: true, bin: node.bin },
  }
  const cwd = tempDir({
    ...Object.fromEntries(['.npmrc', 'scripts/setup.mjs', 'scripts/steps.mjs'].map(path => [path, read(path)])),
    'scripts/build.mjs': '',
    'package.json': JSON.stringify({
      scripts: { build: manifest.scripts.build },
      allowScripts: manifest.allowScripts,
      devDependencies,
    }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
  })
  return { cwd, ...(await run(['npm', 'run', 'build'], { cwd, env })) }
}

for (const version of VERSIONS) {
  test(`npm ${version}: set-up installs the project's Node`, async t => {
    const { cwd, code, stderr } = await setUp(t, version, 'mkdir bin && touch bin/node')
    assert.equal(code, 0, stderr)
    assert.ok(existsSync(join(cwd, 'node_modules', '.bin', 'node')))
  })

  test(`npm ${version}: set-up fails if that Node is missing afterwards`, async t => {
    const { cwd, code, stderr } = await setUp(t, version, 'exit 0')
    assert.equal(code, 1)
    assert.match(stderr, /node_modules\/\.bin\/node is missing/)
    assert.ok(!existsSync(join(cwd, 'node_modules', '.installed')), 'the next run would skip the install')
  })

  test(`npm ${version}: the release packs the same files`, async t => {
    const packages = pathToFileURL(join(projectRoot, 'scripts', 'platforms', 'packages.ts'))
    const script = `import('${packages}').then(({ packMain }) => console.log(packMain('${tempDir()}')))`
    const { code, stdout, stderr } = await run([process.execPath, '-e', script], { env: await withNpm(t, version) })
    assert.equal(code, 0, stderr)
    assert.deepEqual(filesIn(stdout.trim()), filesIn(mainTarball))
  })

  test(`npm ${version}: the documented command for a git URL runs the build`, async t => {
    const options = /`npm install ([^`]*)git\+file:/.exec(read('docs/platforms.md'))[1].split(' ').filter(Boolean)
    const repository = tempRepo({
      'package.json': JSON.stringify({ name: 'small', version: '1.0.0', scripts: { prepare: 'touch built' } }),
    })
    const cwd = tempDir({ 'package.json': '{}' })
    const { code, stderr } = await run(['npm', 'install', ...options, `git+${pathToFileURL(repository)}`], {
      cwd,
      env: await withNpm(t, version),
    })
    assert.equal(code, 0, stderr)
    assert.ok(existsSync(join(cwd, 'node_modules', 'small', 'built')))
  })
}
