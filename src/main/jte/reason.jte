@param io.sluice.internal.quarantine.record.RecordError error
@param String process
<p class="reason"><a class="code" href="${Ui.link("/quarantine", "process", process, "code", error.code())}">${error.code()}</a> ${Ui.shown(error.message(), 2000)}</p>
