@param Ui ui
@param String name
@param String all
@param java.util.List<String> options
<select name="${name}" id="choose-${name}" aria-label="${name}">
  <option value="">${all}</option>
  @for(String option : options)<option value="${option}" selected="${option.equals(ui.asked(name))}">${option}</option>@endfor
  @if(!ui.asked(name).isEmpty() && !options.contains(ui.asked(name)))<option value="${ui.asked(name)}" selected>${ui.asked(name)}</option>@endif
</select>
