// What a rewind would do, in words: for `/rewind preview` and for the question.
import type { Checkpoint, Obstacle, Preview } from '../core/wire.js'
import { callText } from '../core/call.js'
import { configAt, configChanges, type Config } from './config.js'
import { interruptedText } from './problems.js'
import {
  callsText,
  evictedText,
  localTime,
  turnAndStep,
  plural,
  section,
  shortId,
  shown,
  skippedSection,
  withReason,
} from './text.js'

export function recordSummary(record: Checkpoint): string[] {
  const { id, kind, provider, time, files, bytes, note, prompt, calls, guardFor } = record
  return [
    `checkpoint #${id}`,
    `${kind} · provider ${provider} · ${turnAndStep(record)} · ${localTime(time)} · ${plural(files, 'file')}, ${callText('formatBytes', bytes)}`,
    ...(guardFor ? [`taken before the rewind to #${shortId(guardFor)}`] : []),
    ...(record.legacy && provider === 'git'
      ? ['WARNING: dsh-checkpoint-rewind kept tracked files only, so untracked ones stay as they are']
      : []),
    ...(record.evicted ? [`WARNING: ${evictedText(record.evicted)}`] : []),
    ...(note ? [`note: ${note}`] : []),
    ...(prompt ? [`prompt: "${prompt}"`] : []),
    ...(calls?.length ? [`taken before: ${callsText(calls)}`] : []),
  ].map(shown)
}

export function workspaceImpact(preview: Preview, exact: boolean): string[] {
  const {
    changes,
    folders,
    unchanged,
    kept,
    setAside,
    obstacles,
    skipped,
    gone,
    unprotected,
    outside,
    inUse,
    interrupted,
  } = preview
  const written = changes.map(({ path, action }) => (action === 'create' ? `${path} (missing now)` : path))
  const holders = inUse.map(({ path, program, pid }) => `${path} (${program}, process ${pid})`)
  const heading = `workspace: would overwrite ${changes.length} file(s)`
  return [
    ...(interrupted ? [`warning: ${interruptedText(interrupted)}`] : []),
    ...section(
      `WARNING: ${outside.length} file(s) changed outside this agent's tool calls, and would be rewound too`,
      outside,
    ),
    ...section(
      `WARNING: ${unprotected.length} file(s) would be overwritten that no guard can hold`,
      unprotected.map(withReason),
    ),
    ...section(
      `WARNING: ${inUse.length} file(s) are open in a running program; stop it first, as a database that is open is not restored`,
      holders,
    ),
    ...(written.length > 0 ? section(heading, written) : [heading]),
    ...section(`${folders.length} folder(s) would be made or given back their mode`, folders),
    `${unchanged} file(s) are unchanged and would not be touched`,
    ...section(`${kept.length} newer file(s) would be kept`, kept),
    ...section(
      `${setAside.length} path(s) would be moved out of the workspace and kept in the store's folder`,
      setAside,
    ),
    ...(exact ? [] : obstacleSection(obstacles)),
    ...skippedSection(skipped, gone),
  ]
}

export function obstacleSection(obstacles: readonly Obstacle[]): string[] {
  const names = obstacles.map(({ path, found, wanted }) => `${path} (a ${found} where a ${wanted} was)`)
  return section(
    `${obstacles.length} obstacle(s) stop the restore; move them, or add --exact to have them set aside`,
    names,
  )
}

export function configImpact(record: Checkpoint, current: Config): string[] {
  const changes = configChanges(current, configAt(record, current))
  return changes.length > 0
    ? section(`config: ${changes.length} key(s) would change, for every workspace`, changes)
    : ['config: unchanged']
}

export function sessionImpact({ sessionBoundary }: Checkpoint): string {
  const start =
    sessionBoundary === undefined
      ? 'with no turns'
      : `with the turns that had ended by then (to event ${sessionBoundary})`
  return `session: a new session would start ${start}; this one keeps its history`
}
