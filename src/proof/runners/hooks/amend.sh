# Does for a program that a script starts what `Launch::amend` does for the command itself.
is_test=@IS_TEST@
for word; do
  case $word in
    @SUBCOMMANDS@) is_test=1; break ;;
    @OTHER_SUBCOMMANDS@) break ;;
  esac
done
if [ -n "$is_test" ] && [ -z "$RETAKE_AMENDED" ]; then
  export RETAKE_AMENDED=1
  is_added=
  for word; do
    shift
    case $word in
      @DROP@) continue ;;
      @OLD@) set -- "$@" @NEW@; continue ;;
      -- | -args) [ -n "$is_added" ] || set -- "$@" @ADD@; is_added=1 ;;
    esac
    set -- "$@" "$word"
  done
  [ -n "$is_added" ] || set -- "$@" @ADD@
fi
