@param Ui ui
@param java.time.Instant time
<time datetime="${time.toString()}" title="${ui.time(time)} ${ui.zone()}">${ui.ago(time)}</time>
