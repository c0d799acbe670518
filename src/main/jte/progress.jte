@param io.sluice.internal.operate.status.RunStatistics.Progress progress
@if(progress != null)
  <span class="progress"><progress max="${progress.total()}" value="${progress.done()}" aria-label="Progress"></progress> ${Ui.number(progress.done())} of ${Ui.number(progress.total())}</span>
@endif
