import { resolve } from 'node:path'
import type { CassetteFileWriter } from '../../binding.js'
import { native } from '../core/native.js'
import { CassetteFormatError, rethrowAsClass, settleAll } from './errors.js'
import { bodyBytes, cassetteOf, recordText } from './records.js'
import type { CassetteHeader, CassetteInteraction, CassetteWriteMode, InteractionBody } from './types.js'

/** Keeps open files from being garbage collected, which would release their locks before `close`. */
const openFiles = new Set<CassetteFileWriter>()

/** The one writer of a cassette. It holds the file's lock until it is closed. */
export class CassetteWriter {
  readonly path: string
  readonly header: CassetteHeader
  /** As the file was when opened. */
  readonly nextSequence: number
  /** As the file was when opened. */
  readonly existingInteractions: readonly CassetteInteraction[]
  private readonly file: CassetteFileWriter
  /** Once rejected, it rejects all that follows. */
  private queue: Promise<unknown> = Promise.resolve()
  private closed: Promise<void> | undefined

  private constructor(path: string, file: CassetteFileWriter) {
    const { header, interactions } = cassetteOf(file.takeRecords())
    this.path = path
    this.header = header
    this.nextSequence = interactions.length + 1
    this.existingInteractions = interactions
    this.file = file
    openFiles.add(file)
  }

  /** `create` refuses an existing file, `truncate` empties it, and `append` verifies it and keeps its header. */
  static async open(path: string, header: CassetteHeader, mode: CassetteWriteMode): Promise<CassetteWriter> {
    const absolute = resolve(path)
    const opening = native.openCassetteWriter(absolute, recordText(header), JSON.stringify(mode ?? null))
    return new CassetteWriter(absolute, await opening.catch(rethrowAsClass))
  }

  /** Chains, checks and writes a record, after those appended before it. After one failure, nothing more is written. */
  async append(body: InteractionBody): Promise<CassetteInteraction> {
    if (this.closed) throw new CassetteFormatError('cassette writer is closed')
    // Taken now, since the caller may go on to change the body.
    const bytes = (async () => bodyBytes(body))()
    bytes.catch(() => {})
    const written = this.queue.then(async () => this.file.append(await bytes)).catch(rethrowAsClass)
    this.queue = written
    const [previousHash, hash] = await written
    return { ...body, previousHash, hash }
  }

  /** Drains, flushes and unlocks, trying each step whatever became of the others. */
  close(): Promise<void> {
    this.closed ??= this.drainAndRelease()
    return this.closed
  }

  private async drainAndRelease(): Promise<void> {
    await Promise.allSettled([this.queue])
    const messages = await this.file.close()
    openFiles.delete(this.file)
    const failures = messages.map(message => Promise.reject(new CassetteFormatError(message)))
    await settleAll([this.queue, ...failures], `cannot close cassette ${this.path}`)
  }
}
