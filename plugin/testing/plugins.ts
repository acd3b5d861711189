// Puts bundles into a profile as an installation of their published packages would.
import { existsSync } from 'node:fs'
import { cp, mkdir, readdir, readFile, realpath, symlink } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { basename, dirname, join, posix, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { codedError, describeError } from '../core/errors.js'

interface Manifest {
  name?: string
  main?: string
  files?: string[]
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
  peerDependencies?: Record<string, string>
  dsh?: { bundle?: { patch?: string } }
}

export interface Plugin {
  name: string
  folder: string
  /** The ids that its patch names. */
  rows: string[]
}

const NEVER_PACKED = ['node_modules', '.git']
/** An id in YAML or JSON. One that belongs to a row's config matches no row, and does no harm. */
const ROW_ID = /\bid["']?\s*:\s*["']?([^\s"',}#]+)/g

const isHostPackage = (name: string): boolean => name.startsWith('@deepseek-ai/')

/** `named` is a folder, or a package that the current folder can import. */
export async function findPlugin(named: string | URL): Promise<Plugin> {
  const path = named instanceof URL ? fileURLToPath(named) : resolve(named)
  let folder = existsSync(join(path, 'package.json')) ? await realpath(path) : undefined
  if (typeof named === 'string' && !named.startsWith('.')) folder ??= await findPackage(named, process.cwd())
  if (!folder)
    throw codedError(
      'NOT_FOUND',
      `the plugin ${named} is neither a folder with a package.json nor an installed package`,
    )

  const manifest = await manifestIn(folder)
  const { name, dsh } = manifest
  const patch = dsh?.bundle?.patch
  if (typeof name !== 'string' || !/^(?:@[\w.-]+\/)?\w[\w.-]*$/.test(name) || typeof patch !== 'string')
    throw codedError('INVALID_ARGUMENT', `${folder} is no bundle: its package.json needs a name and dsh.bundle.patch`)
  if (!existsSync(join(folder, patch)) || !isPacked(manifest, firstSegment(patch)))
    throw codedError(
      'NOT_FOUND',
      `the package ${name} would lack its patch ${patch}; create it, and list it under "files"`,
    )
  const text = await readFile(join(folder, patch), 'utf8')
  const rows = [...text.replaceAll(/^\s*#.*/gm, '').matchAll(ROW_ID)].map(([, id]) => id!)
  return { name, folder, rows }
}

export async function installPlugins(plugins: Plugin[], modules: string): Promise<void> {
  for (const { name, folder } of plugins) await copyPackage(folder, join(modules, name))
  for (const { name, folder } of plugins) await addDependencies(folder, join(modules, name), modules)
}

/** A copy, since the host lends its packages only to what really lies in the profile. */
async function copyPackage(folder: string, target: string): Promise<void> {
  const manifest = await manifestIn(folder)
  const filter = (path: string): boolean => !NEVER_PACKED.includes(basename(path))
  for (const name of await readdir(folder)) {
    if (isPacked(manifest, name)) await cp(join(folder, name), join(target, name), { recursive: true, filter })
  }
}

/** Links what the package at `folder` depends on. One that needs the host's packages is copied instead. */
async function addDependencies(folder: string, copy: string, modules: string): Promise<void> {
  const { dependencies, optionalDependencies, peerDependencies = {} } = await manifestIn(folder)
  for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
    const isLent = name === 'dsh-retake' || (isHostPackage(name) && name in peerDependencies)
    const source = isLent ? undefined : await findPackage(name, folder)
    if (!source) continue
    // The rows of a patch are imported from the profile, so a package goes there unless its place is taken.
    const isTaken = existsSync(join(modules, name))
    const target = isTaken ? join(copy, 'node_modules', name) : join(modules, name)
    const needsHost = Object.keys((await manifestIn(source)).peerDependencies ?? {}).some(isHostPackage)
    if (!needsHost) {
      await mkdir(dirname(target), { recursive: true })
      await symlink(source, target, 'junction')
    } else if (!isTaken) {
      await copyPackage(source, target)
      await addDependencies(source, target, modules)
    }
  }
}

/** Whether npm would pack something of this entry of the package's folder. */
function isPacked({ files, main = '' }: Manifest, entry: string): boolean {
  if (!files || entry === 'package.json') return true
  const starts = [...files, main].filter(pattern => !pattern.startsWith('!')).map(firstSegment)
  return starts.some(start => start === entry || /[*?{[]/.test(start))
}

const firstSegment = (path: string): string => posix.join('/', path).split('/')[1]!

async function findPackage(name: string, from: string): Promise<string | undefined> {
  // A name that no built-in module has, since Node gives no folders for those.
  const folders = createRequire(join(from, 'package.json')).resolve.paths('any-package') ?? []
  const found = folders.map(modules => join(modules, name)).find(folder => existsSync(join(folder, 'package.json')))
  return found && realpath(found)
}

async function manifestIn(folder: string): Promise<Manifest> {
  const file = join(folder, 'package.json')
  try {
    return JSON.parse((await readFile(file, 'utf8')).replace(/^\uFEFF/, '')) ?? {}
  } catch (error) {
    throw codedError('INVALID_ARGUMENT', `cannot read ${file}: ${describeError(error)}`)
  }
}
