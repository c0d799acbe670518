@param Ui ui
@param io.sluice.internal.operate.errors.QuarantineCounts backlog
@if(!backlog.isComplete())
  <p class="notice busy" id="counting">Still counting what ${String.join(" and ", backlog.uncounted())} ${backlog.uncounted().size() == 1 ? "holds" : "hold"}. Until then, the figures here lack it.</p>
@elseif(backlog.outdatedSince().isPresent())
  <p class="notice busy" id="counting">The figures of held records are as of ${ui.time(backlog.outdatedSince().get())}, and are being counted anew.</p>
@endif
