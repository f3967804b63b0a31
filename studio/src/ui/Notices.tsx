import { CircleAlert, CircleCheck, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { UNREACHABLE } from "../api/client";
import { online, project } from "../state/project";
import { notice } from "../state/view";
import { Button } from "./controls";

const GOOD_NEWS = 4000; // milliseconds on show; bad news stays

const dismiss = () => {
  notice.value = null;
};

export function Notices() {
  const shown = notice.value;
  const lasting = online.value ? project.value.problem : UNREACHABLE;
  useEffect(() => {
    if (!shown || (shown.bad && shown.text !== UNREACHABLE)) return;
    const timer = setTimeout(dismiss, GOOD_NEWS);
    return () => clearTimeout(timer);
  }, [shown]);
  const fromServer = project.value.notice;
  useEffect(() => {
    if (fromServer) notice.value = { text: fromServer.text, bad: true };
  }, [fromServer?.id]);
  return (
    <div class="notices">
      {lasting && (
        <div class="note bad" role="alert">
          <CircleAlert size={16} />
          <p>{lasting}</p>
        </div>
      )}
      {shown && shown.text !== lasting && (
        <div class={shown.bad ? "note bad" : "note good"} role={shown.bad ? "alert" : "status"}>
          {shown.bad ? <CircleAlert size={16} /> : <CircleCheck size={16} />}
          <p>{shown.text}</p>
          <Button kind="icon" label="Dismiss" icon={X} onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
