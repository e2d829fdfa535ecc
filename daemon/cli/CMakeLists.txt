ghostnote_library(gn_cli PUBLIC gn_offline gn_osc gn_run gn_models)
