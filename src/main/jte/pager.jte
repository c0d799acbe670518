@param Ui ui
@param Long next
@if(next != null || !ui.asked("from").isEmpty())
  <nav class="pager" aria-label="Paging">
    @if(!ui.asked("from").isEmpty())
      <a class="button" href="${ui.hereWith("from", null, "trail", null)}">First page</a>
      <a class="button" rel="prev" href="${ui.previousPage()}">Previous</a>
    @endif
    @if(next != null)<a class="button" rel="next" href="${ui.nextPage(next)}">Next</a>@endif
  </nav>
@endif
