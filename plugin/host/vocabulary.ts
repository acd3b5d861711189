// The host's own words: the names of its tools, and phrases in what it tells the model.

/** Its tools that write nothing in a workspace. Any other may. */
export const READ_ONLY_TOOLS: ReadonlySet<string> = new Set(
  `read read_image glob grep web_search web_fetch skill todo_write ask_user_question exit_plan_mode report
   job_output job_list job_kill list_agents interrupt_agent get_goal create_goal update_goal
   schedule_create schedule_list schedule_update schedule_delete cordis_inspect_list cordis_inspect_query cordis_inspect_self
   working_directory list_subagent_models list_mcp_resources list_mcp_resource_templates read_mcp_resource`.split(
    /\s+/,
  ),
)

/** The arguments that say most about a call, the most telling first. */
export const TELLING_ARGUMENTS = ['file_path', 'path', 'command', 'description', 'code', 'text', 'prompt']

export const SHELL_TOOLS = ['bash', 'pwsh']

export const SUBAGENT_TOOL = 'subagent'

/** Stands for the middle of a long result. */
export const PRUNED = '[... tool result middle pruned ...]'
/** Precedes the path of the file that holds all of a long result. */
export const SPILLED = ' Full formatted result stored at: '
/** Begins the notice of a job's end, before its id. */
export const JOB_NOTICE = 'background job '
