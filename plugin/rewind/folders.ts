import type { Session } from '@deepseek-ai/dsh-session'
import { isWithin } from '../core/paths.js'
import { movesOf } from '../host/directory.js'
import { Checkpointer, type CheckpointerServices } from './checkpointer.js'

/** One session's checkpointers: that of its workspace, and one for each place beyond it that its agents have worked in. */
export class Folders {
  /** The workspace that the session began in. */
  readonly home: Checkpointer
  private readonly byRoot = new Map<string, Checkpointer>()
  private readonly byDirectory = new Map<string, Promise<Checkpointer>>()
  private readonly services: CheckpointerServices
  /** A folder's root may be one that was found before it, so folders are looked up in the order of the visits. */
  private lastLookup: Promise<unknown> = Promise.resolve()

  constructor(services: CheckpointerServices, session: Session, root: string) {
    this.services = services
    this.home = new Checkpointer(services, session, root)
    this.byRoot.set(root, this.home)
    this.byDirectory.set(root, Promise.resolve(this.home))
    for (const directory of movesOf(session)) void this.at(directory)
  }

  get open(): Checkpointer[] {
    return [...this.byRoot.values()]
  }

  /** The checkpointer that protects work in `directory`. */
  at(directory: string): Promise<Checkpointer> {
    const known = this.byDirectory.get(directory)
    if (known) return known
    const found = this.lastLookup.then(() => this.find(directory))
    this.byDirectory.set(directory, found)
    this.lastLookup = found
    return found
  }

  /** The innermost open checkpointer whose root holds `path`. A link may lead to the workspace, so that is the default. */
  around(path: string): Checkpointer {
    const holders = this.open.filter(({ root }) => isWithin(root, path))
    return holders.toSorted((a, b) => b.root.length - a.root.length)[0] ?? this.home
  }

  private async find(directory: string): Promise<Checkpointer> {
    const nearest = this.around(directory)
    // If the folder cannot be captured either, its checkpointer says so.
    const root = (await nearest.store.call('otherRootFor', directory).catch(() => directory)) ?? nearest.root
    const checkpointer = this.byRoot.get(root) ?? new Checkpointer(this.services, this.home.session, root)
    this.byRoot.set(root, checkpointer)
    return checkpointer
  }
}
