@param Ui ui
@param io.sluice.internal.operate.errors.QuarantineCounts counts
@if(!counts.isComplete())
  <p class="notice busy" id="counting">Still counting what ${String.join(" and ", counts.uncounted())} ${counts.uncounted().size() == 1 ? "holds" : "hold"}. Until then, the figures here lack it.</p>
@elseif(counts.outdatedSince().isPresent())
  <p class="notice busy" id="counting">The figures of held records are as of ${ui.time(counts.outdatedSince().get())}, and are being counted anew.</p>
@endif
